global:
  scrape_interval: 15s
  evaluation_interval: 15s

rule_files:
  - alerts.yml

scrape_configs:
  - job_name: ncdserver
    authorization:
      credentials_file: /run/secrets/read_token
    dns_sd_configs:
      - names: [ncd-nodes]
        type: A
        port: 8080

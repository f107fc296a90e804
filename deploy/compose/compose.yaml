# One server on its embedded database, with Prometheus and Grafana. Run ./make-env once, then `docker compose up -d`.
name: ncdserver

services:
  server:
    extends: {file: node.yaml, service: node}
    environment:
      NCD_TOKEN: ${NCD_TOKEN:?run ./make-env}
      NCD_READ_TOKEN: ${NCD_READ_TOKEN:?run ./make-env}
    ports:
      - ${NCD_PUBLISH:-127.0.0.1:8080}:8080
    volumes:
      - data:/data

  prometheus:
    image: prom/prometheus:v3.5.0
    restart: unless-stopped
    cap_drop: [ALL]
    security_opt: ["no-new-privileges:true"]
    secrets: [read_token]
    ports:
      - 127.0.0.1:9090:9090
    volumes:
      - ../prometheus:/etc/prometheus:ro
      - prometheus:/prometheus

  grafana:
    image: grafana/grafana:12.1.0
    restart: unless-stopped
    cap_drop: [ALL]
    security_opt: ["no-new-privileges:true"]
    environment:
      GF_SECURITY_ADMIN_PASSWORD: ${GRAFANA_PASSWORD:?run ./make-env}
      GF_DASHBOARDS_DEFAULT_HOME_DASHBOARD_PATH: /etc/grafana/dashboards/ncdserver.json
      GF_ANALYTICS_REPORTING_ENABLED: "false"
    ports:
      - 127.0.0.1:3000:3000
    volumes:
      - ../grafana/provisioning:/etc/grafana/provisioning:ro
      - ../grafana/dashboards:/etc/grafana/dashboards:ro
      - grafana:/var/lib/grafana

secrets:
  read_token: {environment: NCD_READ_TOKEN}

volumes:
  data:
  prometheus:
  grafana:

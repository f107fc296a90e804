apiVersion: 1
providers:
  - name: ncdserver
    type: file
    options:
      path: /etc/grafana/dashboards

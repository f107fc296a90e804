# Run by `promtool test rules`. Each case lists every alert that fires, so it also shows that the others stay quiet.
rule_files: [alerts.yml]
evaluation_interval: 1m

tests:
  - name: a busy, healthy service with one client's bad requests
    interval: 1m
    input_series:
      - {series: 'ncd_store_up', values: 1x130}
      - {series: 'up{job="ncdserver"}', values: 1x130}
      - {series: 'ncd_http_requests_total{route="/v1/ncd", code="200"}', values: 0+100x130}
      - {series: 'ncd_http_requests_total{route="/v1/ncd", code="413"}', values: 0+900x130}
      - {series: 'ncd_http_requests_total{route="/v1/ncd", code="500"}', values: 0+1x130}
      - {series: 'ncd_http_requests_total{route="/v1/ncd", code="429"}', values: 0+10x130}
      - {series: 'ncd_http_requests_total{route="/readyz", code="503"}', values: 0+90x130}
      - {series: 'ncd_memory_admitted_bytes', values: 90x20 10x110}
      - {series: 'ncd_memory_budget_bytes', values: 100x130}
      - {series: 'ncd_store_bytes', values: 500x130}
      - {series: 'ncd_store_quota_bytes', values: 0x130}
      - {series: 'ncd_jobs{state="running"}', values: 3x130}
      - {series: 'ncd_job_tiles_total{outcome="done"}', values: 0+1x130}
      - {series: 'ncd_results_total', values: 0+10x130}
      - {series: 'ncd_unreliable_results_total', values: 0+1x130}
    promql_expr_test:
      - expr: ALERTS{alertstate="firing"}
        eval_time: 120m
        exp_samples: []

  - name: the only server is gone
    interval: 1m
    input_series:
      - {series: 'ncd_store_up', values: 1x10 stale}
      - {series: 'up{job="ncdserver"}', values: 1x10 0x10}
    promql_expr_test:
      - expr: ALERTS{alertstate="firing"}
        eval_time: 20m
        exp_samples:
          - {labels: 'ALERTS{alertname="NcdNoServer", alertstate="firing", severity="critical"}', value: 1}
          - {labels: 'ALERTS{alertname="NcdNodeDown", alertstate="firing", severity="warning", job="ncdserver"}', value: 1}

  - name: the database is away
    interval: 1m
    input_series:
      - {series: 'ncd_store_up', values: 1x5 0x15}
      - {series: 'ncd_http_requests_total{route="/v1/ncd", code="200"}', values: 0x20}
      - {series: 'ncd_http_requests_total{route="/v1/ncd", code="503"}', values: 0+10x20}
    promql_expr_test:
      - expr: ALERTS{alertstate="firing"}
        eval_time: 20m
        exp_samples:
          - {labels: 'ALERTS{alertname="NcdDatabaseDown", alertstate="firing", severity="critical"}', value: 1}
          - {labels: 'ALERTS{alertname="NcdServerErrors", alertstate="firing", severity="critical"}', value: 1}

  - name: too much work
    interval: 1m
    input_series:
      - {series: 'ncd_store_up', values: 1x130}
      - {series: 'ncd_http_requests_total{route="/v1/ncd", code="200"}', values: 0+100x40}
      - {series: 'ncd_http_requests_total{route="/v1/ncd", code="429"}', values: 0+20x40}
      - {series: 'ncd_memory_admitted_bytes', values: 85x40}
      - {series: 'ncd_memory_budget_bytes', values: 100x40}
    promql_expr_test:
      - expr: ALERTS{alertstate="firing"}
        eval_time: 40m
        exp_samples:
          - {labels: 'ALERTS{alertname="NcdOverloaded", alertstate="firing", severity="warning"}', value: 1}
          - {labels: 'ALERTS{alertname="NcdMemoryFull", alertstate="firing", severity="warning"}', value: 1}

  - name: the quota is nearly used
    interval: 1m
    input_series:
      - {series: 'ncd_store_up', values: 1x130}
      - {series: 'ncd_store_bytes', values: 95x20}
      - {series: 'ncd_store_quota_bytes', values: 100x20}
    promql_expr_test:
      - expr: ALERTS{alertstate="firing"}
        eval_time: 20m
        exp_samples:
          - {labels: 'ALERTS{alertname="NcdStorageNearlyFull", alertstate="firing", severity="warning"}', value: 1}

  - name: one client keeps asking for more than the quota
    interval: 1m
    input_series:
      - {series: 'ncd_store_up', values: 1x130}
      - {series: 'ncd_http_requests_total{route="/v1/ncd", code="200"}', values: 0+10x30}
      - {series: 'ncd_http_requests_total{route="/v1/matrix", code="507"}', values: 0+900x30}
    promql_expr_test:
      - expr: ALERTS{alertstate="firing"}
        eval_time: 30m
        exp_samples:
          - {labels: 'ALERTS{alertname="NcdStorageRefusing", alertstate="firing", severity="warning"}', value: 1}

  - name: no worker finishes a tile
    interval: 1m
    input_series:
      - {series: 'ncd_store_up', values: 1x130}
      - {series: 'ncd_jobs{state="queued"}', values: 2x40}
      - {series: 'ncd_job_tiles_total{outcome="failed"}', values: 0+1x40}
    promql_expr_test:
      - expr: ALERTS{alertstate="firing"}
        eval_time: 40m
        exp_samples:
          - {labels: 'ALERTS{alertname="NcdJobsStalled", alertstate="firing", severity="warning"}', value: 1}
          - {labels: 'ALERTS{alertname="NcdTilesFailing", alertstate="firing", severity="warning"}', value: 1}

  - name: a codec with too small a window
    interval: 1m
    input_series:
      - {series: 'ncd_store_up', values: 1x130}
      - {series: 'ncd_results_total', values: 0+10x70}
      - {series: 'ncd_unreliable_results_total', values: 0+8x70}
    promql_expr_test:
      - expr: ALERTS{alertstate="firing"}
        eval_time: 70m
        exp_samples:
          - {labels: 'ALERTS{alertname="NcdUnreliableResults", alertstate="firing", severity="info"}', value: 1}

groups:
  - name: ncdserver
    rules:
      # Only servers report ncd_store_up, and discovery may drop a stopped one without a failed scrape.
      - alert: NcdNoServer
        expr: absent(ncd_store_up)
        for: 2m
        labels: {severity: critical}
        annotations:
          summary: No server answers scrapes. Check that one runs, and that Prometheus has its read token.

      - alert: NcdDatabaseDown
        expr: ncd_store_up == 0
        for: 2m
        labels: {severity: critical}
        annotations:
          summary: The server cannot reach its database, or cannot write to it.

      # 507 is left out: any client can ask for more than the quota.
      - alert: NcdServerErrors
        expr: |
          sum(rate(ncd_http_requests_total{route=~"/v1/.*", code=~"5..", code!="507"}[5m]))
            / sum(rate(ncd_http_requests_total{route=~"/v1/.*"}[5m])) > 0.02
        for: 10m
        labels: {severity: critical}
        annotations:
          summary: Over 2% of API requests fail with 5xx. The log has each cause under its request id.

      # What one client can bring about is only ever a warning.
      - alert: NcdOverloaded
        expr: |
          sum(rate(ncd_http_requests_total{route=~"/v1/.*", code="429"}[5m]))
            / sum(rate(ncd_http_requests_total{route=~"/v1/.*"}[5m])) > 0.05
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: Over 5% of API requests are turned away with 429. Add cores, memory or servers.

      - alert: NcdNodeDown
        expr: up{job="ncdserver"} == 0
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: A server or worker does not answer scrapes.

      - alert: NcdMemoryFull
        expr: ncd_memory_admitted_bytes / ncd_memory_budget_bytes > 0.8
        for: 30m
        labels: {severity: warning}
        annotations:
          summary: Requests have held over 80% of the memory budget for half an hour. Add memory.

      - alert: NcdStorageNearlyFull
        expr: max(ncd_store_bytes / (ncd_store_quota_bytes > 0)) > 0.9
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: Stored data takes over 90% of --storage-quota. Delete some, or raise the quota.

      - alert: NcdStorageRefusing
        expr: sum(rate(ncd_http_requests_total{code="507"}[5m])) > 0
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: Requests keep being refused for want of storage. Check the free disk, and --storage-quota.

      - alert: NcdJobsStalled
        expr: |
          sum(ncd_jobs{state=~"queued|running"}) > 0
            unless sum(rate(ncd_job_tiles_total{outcome="done"}[15m])) > 0
        for: 30m
        labels: {severity: warning}
        annotations:
          summary: Jobs wait, and no tile has been finished for half an hour. Check that a worker runs.

      - alert: NcdTilesFailing
        expr: sum(increase(ncd_job_tiles_total{outcome="failed"}[15m])) > 10
        labels: {severity: warning}
        annotations:
          summary: Tiles of jobs keep failing. The failed jobs' errors give the reason.

      - alert: NcdUnreliableResults
        expr: sum(rate(ncd_unreliable_results_total[1h])) / sum(rate(ncd_results_total[1h])) > 0.5
        for: 1h
        labels: {severity: info}
        annotations:
          summary: Most results are unreliable. ncd_warnings_total shows why.

apiVersion: apps/v1
kind: Deployment
metadata:
  name: ncdserver-worker
spec:
  selector:
    matchLabels: {app.kubernetes.io/component: worker}
  template:
    metadata:
      labels: {app.kubernetes.io/component: worker}
    spec:
      containers:
        - name: ncdserver
          args: [worker]
---
# A worker with tiles to take keeps its cores busy, so their use stands for the backlog.
apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata:
  name: ncdserver-worker
spec:
  scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: ncdserver-worker}
  minReplicas: 1
  maxReplicas: 6
  metrics:
    - type: Resource
      resource:
        name: cpu
        target: {type: Utilization, averageUtilization: 70}

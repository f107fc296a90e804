apiVersion: apps/v1
kind: Deployment
metadata:
  name: ncdserver
spec:
  replicas: 2
  selector:
    matchLabels: {app.kubernetes.io/component: server}
  template:
    metadata:
      labels: {app.kubernetes.io/component: server}
    spec:
      containers:
        - name: ncdserver
          args:
            - serve
            - --leave-jobs
            - --drain-delay=5s
            - --token-file=/run/secrets/ncdserver/token
            - --read-token-file=/run/secrets/ncdserver/read-token
          volumeMounts:
            - {name: tokens, mountPath: /run/secrets/ncdserver, readOnly: true}
      volumes:
        - name: tokens
          secret:
            secretName: ncdserver
            items:
              - {key: token, path: token}
              - {key: read-token, path: read-token}
---
apiVersion: v1
kind: Service
metadata:
  name: ncdserver
spec:
  selector: {app.kubernetes.io/component: server}
  ports:
    - {name: http, port: 8080, targetPort: http}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: ncdserver
spec:
  maxUnavailable: 1
  selector:
    matchLabels: {app.kubernetes.io/component: server}

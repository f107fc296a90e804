# What servers and workers have in common.
apiVersion: apps/v1
kind: Deployment
metadata:
  name: any
spec:
  template:
    spec:
      automountServiceAccountToken: false
      # A service's variables could be taken for NCD_* settings.
      enableServiceLinks: false
      # Over --drain-delay and --shutdown-timeout together.
      terminationGracePeriodSeconds: 40
      securityContext:
        runAsNonRoot: true
        runAsUser: 65532
        runAsGroup: 65532
        fsGroup: 65532
        seccompProfile: {type: RuntimeDefault}
      containers:
        - name: ncdserver
          image: ncdserver
          env:
            - name: NCD_DATABASE_URL
              valueFrom:
                secretKeyRef: {name: ncdserver, key: database-url}
            - {name: NCD_LOG_FORMAT, value: json}
          ports:
            - {name: http, containerPort: 8080}
          # The number of workers and the memory budget follow the limits.
          resources:
            requests: {cpu: "2", memory: 4Gi}
            limits: {cpu: "2", memory: 4Gi}
          startupProbe:
            httpGet: {path: /healthz, port: http}
            periodSeconds: 2
            failureThreshold: 60
          livenessProbe:
            httpGet: {path: /healthz, port: http}
            timeoutSeconds: 5
          # Not /readyz, which fails on every pod at once when the database is lost, although uploads can still be
          # compared. Kubernetes takes a stopping pod out of service by itself.
          readinessProbe:
            httpGet: {path: /healthz, port: http}
            periodSeconds: 5
            timeoutSeconds: 5
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities:
              drop: [ALL]
          volumeMounts:
            - {name: tmp, mountPath: /tmp}
      volumes:
        # Imports wait here.
        - name: tmp
          emptyDir: {}

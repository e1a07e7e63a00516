# The one daemon whose store is kept. SQLite needs a block volume, not NFS.
apiVersion: apps/v1
kind: StatefulSet
metadata: {name: refshot-keeper}
spec:
  serviceName: refshot-keeper
  replicas: 1
  selector:
    matchLabels: {app: refshot, role: keeper}
  template:
    metadata:
      labels: {app: refshot, role: keeper}
    spec:
      automountServiceAccountToken: false
      enableServiceLinks: false # they would be taken for REFSHOT_* settings
      terminationGracePeriodSeconds: 80
      securityContext:
        runAsNonRoot: true
        fsGroup: 10001
        seccompProfile: {type: RuntimeDefault}
      containers:
        - name: refshotd
          image: refshot
          args: [--threads, "4"]
          envFrom: [secretRef: {name: refshot}]
          ports: [{name: http, containerPort: 8152}]
          livenessProbe: {httpGet: {path: /healthz, port: http}}
          readinessProbe: {httpGet: {path: /readyz, port: http}, periodSeconds: 5}
          lifecycle:
            preStop: {exec: {command: [sleep, "5"]}} # until the proxy has heard
          resources:
            requests: {cpu: "2", memory: 2Gi}
            limits: {memory: 6Gi}
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL]}
          volumeMounts: [{name: data, mountPath: /data}]
  volumeClaimTemplates:
    - metadata: {name: data}
      spec:
        accessModes: [ReadWriteOnce]
        resources: {requests: {storage: 50Gi}}
---
apiVersion: v1
kind: Service
metadata: {name: refshot-keeper}
spec:
  selector: {app: refshot, role: keeper}
  ports: [{name: http, port: 8152}]

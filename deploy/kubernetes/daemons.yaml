# Like daemons, whose store is the PostgreSQL that the secret names. /data has only scratch files.
apiVersion: apps/v1
kind: Deployment
metadata: {name: refshot}
spec:
  selector:
    matchLabels: {app: refshot, role: daemon}
  template:
    metadata:
      labels: {app: refshot, role: daemon}
    spec:
      automountServiceAccountToken: false
      enableServiceLinks: false # they would be taken for REFSHOT_* settings
      terminationGracePeriodSeconds: 20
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
      volumes: [{name: data, emptyDir: {sizeLimit: 20Gi}}]
---
apiVersion: v1
kind: Service
metadata: {name: refshot}
spec:
  selector: {app: refshot, role: daemon}
  ports: [{name: http, port: 8152}]
---
apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata: {name: refshot}
spec:
  scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: refshot}
  minReplicas: 2
  maxReplicas: 12
  metrics:
    - type: Resource
      resource: {name: cpu, target: {type: Utilization, averageUtilization: 70}}
  behavior:
    scaleDown: {stabilizationWindowSeconds: 900} # a daemon's caches go with it

# A copy's folder keeps its id and its admin token. In a Deployment, each new pod would leave one more token behind.
apiVersion: apps/v1
kind: StatefulSet
metadata:
  {{- include "tapyard.metadata" . | nindent 2 }}
spec:
  replicas: {{ .Values.replicas }}
  serviceName: {{ .Release.Name | quote }}
  podManagementPolicy: Parallel
  selector:
    matchLabels:
      {{- include "tapyard.selector" . | nindent 6 }}
  template:
    metadata:
      labels:
        {{- include "tapyard.selector" . | nindent 8 }}
      annotations:
        {{- toYaml .Values.podAnnotations | nindent 8 }}
    spec:
      automountServiceAccountToken: false
      # A Service named tapyard would set TAPYARD_PORT and the like.
      enableServiceLinks: false
      terminationGracePeriodSeconds: 40
      imagePullSecrets:
        {{- toYaml .Values.image.pullSecrets | nindent 8 }}
      nodeSelector:
        {{- toYaml .Values.nodeSelector | nindent 8 }}
      tolerations:
        {{- toYaml .Values.tolerations | nindent 8 }}
      topologySpreadConstraints:
        - maxSkew: 1
          topologyKey: kubernetes.io/hostname
          whenUnsatisfiable: ScheduleAnyway
          labelSelector:
            matchLabels:
              {{- include "tapyard.selector" . | nindent 14 }}
      securityContext:
        runAsNonRoot: true
        fsGroup: 1000
        # Or each start would open credentials.json to the group.
        fsGroupChangePolicy: OnRootMismatch
        seccompProfile:
          type: RuntimeDefault
      containers:
        - name: server
          image: "{{ required "Set image.repository to where you pushed the image." .Values.image.repository }}:{{ .Values.image.tag | default .Chart.AppVersion }}"
          args:
            - server
            - --listen
            - 0.0.0.0
            - --public-url
            - {{ required "Set publicUrl, such as https://farm.example.com." .Values.publicUrl | quote }}
          env:
            {{- range list "DATABASE_URL" "REDIS_URL" "S3_URL" "TAPYARD_VAULT_KEY" }}
            - name: {{ . }}
              valueFrom:
                secretKeyRef:
                  name: {{ required "Set existingSecret to the name of a Secret." $.Values.existingSecret | quote }}
                  key: {{ . }}
            {{- end }}
            {{- with .Values.env }}
            {{- toYaml . | nindent 12 }}
            {{- end }}
          ports:
            - name: http
              containerPort: 7420
          # A rollout goes on only once the new copy reaches every service.
          startupProbe:
            httpGet: { path: /readyz, port: http }
            periodSeconds: 5
            timeoutSeconds: 5
            failureThreshold: 120
          readinessProbe:
            httpGet: { path: {{ .Values.readinessPath | quote }}, port: http }
            periodSeconds: 5
            timeoutSeconds: 5
          livenessProbe:
            httpGet: { path: /healthz, port: http }
            periodSeconds: 10
            timeoutSeconds: 5
            failureThreshold: 6
          lifecycle:
            # Load balancers hear of a pod's end a little after the pod does.
            preStop:
              sleep: { seconds: 5 }
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities:
              drop: [ALL]
          resources:
            {{- toYaml .Values.resources | nindent 12 }}
          volumeMounts:
            - { name: data, mountPath: /data }
            - { name: tmp, mountPath: /tmp }
      volumes:
        - name: tmp
          emptyDir: {}
  volumeClaimTemplates:
    - metadata:
        name: data
      spec:
        accessModes: [ReadWriteOnce]
        {{- with .Values.storage.className }}
        storageClassName: {{ . | quote }}
        {{- end }}
        resources:
          requests:
            storage: {{ .Values.storage.size | quote }}

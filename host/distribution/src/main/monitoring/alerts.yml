# Prometheus rules for hubs that are scraped as the job "tagwell".
groups:
  - name: tagwell
    rules:
      - alert: TagwellDown
        expr: up{job="tagwell"} == 0
        for: 2m
        labels: { severity: critical }
        annotations:
          summary: "{{ $labels.instance }} does not answer, or refuses the scrape's token."

      - alert: TagwellMissing
        expr: absent(up{job="tagwell"})
        for: 5m
        labels: { severity: warning }
        annotations:
          summary: No hub is scraped as the job tagwell.

      - alert: TagwellRestarting
        expr: changes(process_start_time_seconds{job="tagwell"}[30m]) > 2
        labels: { severity: warning }
        annotations:
          summary: "{{ $labels.instance }} keeps restarting. Its log says why."

      - alert: TagwellNotAcknowledging
        expr: tagwell_ingest_up == 0
        for: 1m
        labels: { severity: critical }
        annotations:
          summary: "{{ $labels.instance }} takes no messages. The obstacle in its status says why."

      - alert: TagwellDiskNearReserve
        expr: tagwell_disk_free_bytes < 2 * tagwell_disk_reserve_bytes
        for: 5m
        labels: { severity: critical }
        annotations:
          summary: "{{ $labels.instance }} has {{ $value | humanize1024 }}B free, and stops acknowledging at its reserve."

      - alert: TagwellDiskFilling
        expr: predict_linear(tagwell_disk_free_bytes[6h], 3 * 86400) < tagwell_disk_reserve_bytes
        for: 1h
        labels: { severity: warning }
        annotations:
          summary: "At this rate {{ $labels.instance }} reaches its disk reserve within three days."

      - alert: TagwellRefusingMessages
        expr: increase(tagwell_ingest_refusals_total[15m]) > 0
        labels: { severity: warning }
        annotations:
          summary: "{{ $labels.instance }} has refused messages. Its reject feed has them."

      - alert: TagwellSourceDown
        expr: tagwell_source_up == 0 unless tagwell_source_stopped == 1
        for: 5m
        labels: { severity: critical }
        annotations:
          summary: "The source {{ $labels.source }} of {{ $labels.instance }} is not running. Its broker's queue may overflow."

      - alert: TagwellDestinationDown
        expr: tagwell_destination_up == 0 unless tagwell_destination_stopped == 1
        for: 10m
        labels: { severity: warning }
        annotations:
          summary: "The destination {{ $labels.destination }} of {{ $labels.instance }} is not running. Its backlog is kept."

      - alert: TagwellDestinationLagging
        expr: tagwell_destination_backlog_age_seconds > 900 and tagwell_destination_up == 1
        for: 15m
        labels: { severity: warning }
        annotations:
          summary: "The destination {{ $labels.destination }} of {{ $labels.instance }} is {{ $value | humanizeDuration }} behind."

      - alert: TagwellDeadLetters
        expr: tagwell_destination_dead_letters > 0
        for: 5m
        labels: { severity: warning }
        annotations:
          summary: "The destination {{ $labels.destination }} of {{ $labels.instance }} has rows to replay or discard."

      - alert: TagwellDestinationDropping
        expr: increase(tagwell_destination_dropped_messages_total[15m]) > 0
        labels: { severity: warning }
        annotations:
          summary: "The destination {{ $labels.destination }} of {{ $labels.instance }} skips messages. A backfill can send them."

      - alert: TagwellDecoderDown
        expr: tagwell_decoder_up == 0 and tagwell_decoder_backlog_messages > 0
        for: 5m
        labels: { severity: warning }
        annotations:
          summary: "Messages wait for the decoder {{ $labels.decoder }} of {{ $labels.instance }}."

      - alert: TagwellBrokerNearlyFull
        expr: tagwell_broker_clients > 0.9 * tagwell_broker_max_clients
        for: 10m
        labels: { severity: warning }
        annotations:
          summary: "The broker of {{ $labels.instance }} is near Broker:Limits:MaxClients."

      - alert: TagwellBrokerDropping
        expr: increase(tagwell_broker_messages_dropped_total{reason="disk_space"}[15m]) > 0
        labels: { severity: warning }
        annotations:
          summary: "{{ $labels.instance }} has cut the backlog of an MQTT subscriber to free its disk."

      - alert: TagwellCertificateExpiring
        expr: tagwell_broker_certificate_expiry_timestamp_seconds - time() < 14 * 86400
        for: 1h
        labels: { severity: warning }
        annotations:
          summary: "The TLS certificate of {{ $labels.instance }} has less than 14 days left."

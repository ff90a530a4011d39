name: tagwell

services:
  hub:
    build: .
    hostname: tagwell
    restart: unless-stopped
    stop_grace_period: 20s
    ports:
      # Only this machine can connect. Remove "127.0.0.1:" to open a port to the network.
      - "127.0.0.1:4572:4572" # The console and REST, over TLS
      - "127.0.0.1:8883:8883" # MQTT over TLS
    volumes:
      - home:/var/lib/tagwell
    read_only: true
    tmpfs:
      # Kafka's compressors unpack native code here.
      - /tmp:exec,mode=1777
    cap_drop: [ALL]
    security_opt: ["no-new-privileges:true"]
    ulimits:
      nofile: 65536
    logging:
      driver: local

volumes:
  home:

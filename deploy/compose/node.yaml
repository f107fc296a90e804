# What servers and workers have in common.
services:
  node:
    build: ../..
    restart: unless-stopped
    read_only: true
    cap_drop: [ALL]
    security_opt: ["no-new-privileges:true"]
    mem_limit: ${NCD_MEMORY_LIMIT:-4g}
    # Over --shutdown-timeout, so that accepted requests are answered.
    stop_grace_period: 35s
    networks:
      default:
        # Prometheus finds every node under this one name.
        aliases: [ncd-nodes]
    volumes:
      # Imports wait here. A tmpfs would count them against the memory limit.
      - /tmp

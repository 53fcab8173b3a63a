# Temporal and two workers on one machine. DATA is the folder with the
# recordings and their results, which the containers see as /data.
#
#   export DATA=/srv/video OWNER="$(id -u):$(id -g)"
#   docker compose -f docker/compose.yaml up -d
#   docker compose -f docker/compose.yaml run --rm batch recordings -o results
name: bgsplit

x-bgsplit: &bgsplit
  build:
    context: ..
    dockerfile: docker/Dockerfile
  user: ${OWNER:-1000:1000}
  volumes:
    - ${DATA:?set DATA to the absolute path of the folder with the recordings}:/data
  depends_on:
    temporal:
      condition: service_healthy

services:
  # The development server asks for no password, so only its web page is
  # published, and only to this machine.
  temporal:
    image: docker.io/temporalio/temporal:1.9.1
    command: server start-dev --ip 0.0.0.0 --db-filename /home/temporal/temporal.db
    ports:
      - 127.0.0.1:8233:8233
    volumes:
      - temporal:/home/temporal
    healthcheck:
      test: [CMD, temporal, operator, namespace, describe, --namespace, default]
      interval: 5s
      retries: 12
    restart: unless-stopped

  worker:
    <<: *bgsplit
    command: worker --temporal temporal:7233 --root /data
    deploy:
      replicas: 2
    # Time to save a checkpoint.
    stop_grace_period: 1m
    restart: unless-stopped

  batch:
    <<: *bgsplit
    entrypoint: [bgsplit, batch, --temporal, "temporal:7233"]
    profiles: [submit]

volumes:
  temporal:

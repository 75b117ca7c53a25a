# The steps are in docs/deployment.md.
x-madeby: &madeby
  build: .
  restart: unless-stopped
  environment:
    MADEBY_DATABASE_URL: postgresql://madeby:${POSTGRES_PASSWORD:?Set it in .env}@database/madeby
    MADEBY_BROKER_URL: redis://broker
  depends_on:
    database: {condition: service_healthy}
    broker: {condition: service_started}

services:
  server:
    <<: *madeby
    ports: ["127.0.0.1:8000:8000"]
  worker:
    <<: *madeby
    command: worker
  database:
    image: postgres:17
    restart: unless-stopped
    environment:
      POSTGRES_USER: madeby
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?Set it in .env}
    volumes: ["database:/var/lib/postgresql/data"]
    healthcheck: {test: pg_isready -U madeby -h 127.0.0.1, interval: 3s}
  broker:
    image: redis:7
    restart: unless-stopped

volumes:
  database:

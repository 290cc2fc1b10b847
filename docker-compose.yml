# A source database, captured through Kafka into a warehouse. docs/docker.md walks through it.
# The passwords are for trying it out, and every published port is on loopback.
name: starloom

x-checks: &checks
  interval: 5s
  timeout: 10s
  retries: 30

x-postgres: &postgres
  image: postgres:15
  healthcheck:
    <<: *checks
    # By TCP, since the server that runs the first scripts listens on its socket alone.
    test: [CMD, pg_isready, -h, 127.0.0.1]

services:
  kafka:
    image: apache/kafka:4.1.0
    environment:
      KAFKA_NODE_ID: 1
      KAFKA_PROCESS_ROLES: broker,controller
      KAFKA_LISTENERS: INSIDE://:19092,HOST://:9092,CONTROLLER://:9093
      KAFKA_ADVERTISED_LISTENERS: INSIDE://kafka:19092,HOST://localhost:9092
      KAFKA_LISTENER_SECURITY_PROTOCOL_MAP: INSIDE:PLAINTEXT,HOST:PLAINTEXT,CONTROLLER:PLAINTEXT
      KAFKA_INTER_BROKER_LISTENER_NAME: INSIDE
      KAFKA_CONTROLLER_LISTENER_NAMES: CONTROLLER
      KAFKA_CONTROLLER_QUORUM_VOTERS: 1@localhost:9093
      KAFKA_OFFSETS_TOPIC_REPLICATION_FACTOR: 1
      KAFKA_TRANSACTION_STATE_LOG_REPLICATION_FACTOR: 1
      KAFKA_TRANSACTION_STATE_LOG_MIN_ISR: 1
      KAFKA_LOG_DIRS: /var/lib/kafka/data
    ports: ["127.0.0.1:9092:9092"]
    volumes: ["kafka:/var/lib/kafka/data"]
    healthcheck:
      <<: *checks
      test: [CMD, /opt/kafka/bin/kafka-cluster.sh, cluster-id, --bootstrap-server, "kafka:19092"]

  registry:
    image: confluentinc/cp-schema-registry:8.0.0
    depends_on:
      kafka: {condition: service_healthy}
    environment:
      SCHEMA_REGISTRY_HOST_NAME: registry
      SCHEMA_REGISTRY_LISTENERS: http://0.0.0.0:8081
      SCHEMA_REGISTRY_KAFKASTORE_BOOTSTRAP_SERVERS: kafka:19092
      SCHEMA_REGISTRY_KAFKASTORE_TOPIC_REPLICATION_FACTOR: 1
    ports: ["127.0.0.1:8081:8081"]
    healthcheck:
      <<: *checks
      test: [CMD, bash, -c, ": </dev/tcp/127.0.0.1/8081"]

  source:
    <<: *postgres
    command: [postgres, -c, wal_level=logical]
    environment:
      POSTGRES_DB: erp
      POSTGRES_PASSWORD: ${SOURCE_PASSWORD:-try-source}
    ports: ["127.0.0.1:5433:5432"]
    volumes:
      - source:/var/lib/postgresql/data
      - ./docker/source.sql:/docker-entrypoint-initdb.d/source.sql:ro

  warehouse:
    <<: *postgres
    environment:
      POSTGRES_DB: dwh
      POSTGRES_PASSWORD: ${WAREHOUSE_PASSWORD:-try-warehouse}
    ports: ["127.0.0.1:5434:5432"]
    volumes: ["warehouse:/var/lib/postgresql/data"]

  starloom:
    build: .
    command: [run, model.yaml]
    working_dir: /etc/starloom
    restart: on-failure
    stop_grace_period: 1m
    depends_on:
      kafka: {condition: service_healthy}
      registry: {condition: service_healthy}
      source: {condition: service_healthy}
      warehouse: {condition: service_healthy}
    environment:
      STARLOOM_KAFKA: kafka:19092
      STARLOOM_REGISTRY: http://registry:8081
      STARLOOM_WAREHOUSE: jdbc:postgresql://warehouse/dwh?user=postgres&password=${WAREHOUSE_PASSWORD:-try-warehouse}
      STARLOOM_CONFIG: starloom.properties
      SOURCE_URL: jdbc:postgresql://source/erp
      SOURCE_PASSWORD: ${SOURCE_PASSWORD:-try-source}
    ports: ["127.0.0.1:8080:8080"]
    volumes:
      - starloom:/var/lib/starloom
      - ./docker:/etc/starloom:ro
    healthcheck:
      <<: *checks
      test:
        - CMD
        - bash
        - -c
        - exec 3<>/dev/tcp/127.0.0.1/8080 && printf 'GET /health/ready HTTP/1.0\r\n\r\n' >&3 && grep -q ' 200 ' <&3

volumes:
  kafka:
  source:
  warehouse:
  starloom:

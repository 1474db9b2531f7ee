# LocalStack 4.14.0 is the last version that needs no account. docs/internals/emulators.md says how to use it.
services:
  localstack:
    image: localstack/localstack:4.14.0
    ports:
      - 127.0.0.1:4566:4566
    environment:
      # The functions are plain JavaScript, so they run on any processor.
      LAMBDA_IGNORE_ARCHITECTURE: "1"
      SQS_ENDPOINT_STRATEGY: dynamic
      DISABLE_EVENTS: "1"
      SKIP_SSL_CERT_DOWNLOAD: "1"
    volumes:
      # It runs each function in a container of its own.
      - /var/run/docker.sock:/var/run/docker.sock

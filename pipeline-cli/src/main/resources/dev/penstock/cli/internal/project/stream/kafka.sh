#!/bin/sh
# A Kafka broker on this machine to try the stream on, and Kafka's own tools for it.
set -eu
target=$(dirname -- "$0")/target
port=${KAFKA_PORT:-9092}

kafka() {
  if [ ! -d "$target/broker" ]; then
    echo "Cannot find Kafka's jars in $target/broker. Run 'mvn verify' first." >&2
    exit 2
  fi
  java -Dorg.slf4j.simpleLogger.defaultLogLevel=error -cp "$target/broker/*" "$@"
}

tool() {
  class=$1
  shift
  kafka "org.apache.kafka.tools.$class" --bootstrap-server "127.0.0.1:$port" "$@"
}

case "${1:-} $#" in
  "broker 1") kafka dev.penstock.broker.EmbeddedKafka "$target/kafka" "$port" ;;
  "create "*)
    shift
    for topic; do tool TopicCommand --create --if-not-exists --topic "$topic"; done
    ;;
  "send 2") tool ConsoleProducer --topic "$2" ;;
  "read 2") tool consumer.ConsoleConsumer --topic "$2" --from-beginning --isolation-level read_committed ;;
  *)
    echo "Usage: sh kafka.sh broker | create TOPIC... | send TOPIC | read TOPIC" >&2
    exit 2
    ;;
esac

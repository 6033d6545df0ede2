/**
 * Streams on engines that commit rows by themselves, which are Kafka Streams and Beam. Their
 * workers screen rows, and report through a topic. The process that holds the lease records those
 * reports as steps.
 */
@NullMarked
package dev.penstock.kafka.internal.recording;

import org.jspecify.annotations.NullMarked;

/**
 * Sends events over HTTP, to Kafka or to a file. Each sender returns only once its backend has the
 * event. Start with {@code ConfiguredSender}.
 */
@NullMarked
package dev.penstock.lineage.internal.send;

import org.jspecify.annotations.NullMarked;

/** Queues alerts for their channels, and hands them to senders. Start at {@code AlertSource}. */
@NullMarked
package dev.penstock.controlplane.internal.jdbc.alert;

import org.jspecify.annotations.NullMarked;

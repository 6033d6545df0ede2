/**
 * The queue of run events for each subscriber. {@code AuditTrail} fills it, and {@code JdbcOutbox}
 * hands the events out.
 */
@NullMarked
package dev.penstock.controlplane.internal.jdbc.outbox;

import org.jspecify.annotations.NullMarked;

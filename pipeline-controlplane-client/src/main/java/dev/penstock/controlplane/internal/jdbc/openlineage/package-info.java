/**
 * Keeps the jobs that other producers report in OpenLineage events, with the datasets that each
 * reads and writes. Start at {@code JdbcForeignJobs}; {@code ForeignJobUpdate} holds the rules.
 */
@NullMarked
package dev.penstock.controlplane.internal.jdbc.openlineage;

import org.jspecify.annotations.NullMarked;

/**
 * The sink for Iceberg tables. Start with {@code IcebergSink}; {@code StagingBranch} stages, and
 * {@code PublishCommit} publishes.
 */
@NullMarked
package dev.penstock.spark.internal.sink.iceberg;

import org.jspecify.annotations.NullMarked;

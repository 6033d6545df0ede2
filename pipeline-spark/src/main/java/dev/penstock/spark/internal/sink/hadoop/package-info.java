/** The sink for folders on a Hadoop file system, such as S3. Start with {@code HadoopSink}. */
@NullMarked
package dev.penstock.spark.internal.sink.hadoop;

import org.jspecify.annotations.NullMarked;

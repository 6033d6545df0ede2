@NullMarked
package dev.penstock.spark.internal.quality.redaction;

import org.jspecify.annotations.NullMarked;

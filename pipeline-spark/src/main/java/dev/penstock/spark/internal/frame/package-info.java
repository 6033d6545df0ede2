@NullMarked
package dev.penstock.spark.internal.frame;

import org.jspecify.annotations.NullMarked;

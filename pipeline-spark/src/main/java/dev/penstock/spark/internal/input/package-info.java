@NullMarked
package dev.penstock.spark.internal.input;

import org.jspecify.annotations.NullMarked;

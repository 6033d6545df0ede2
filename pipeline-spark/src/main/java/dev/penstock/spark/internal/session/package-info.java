@NullMarked
package dev.penstock.spark.internal.session;

import org.jspecify.annotations.NullMarked;

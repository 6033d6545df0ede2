@NullMarked
package dev.penstock.testkit.internal.sink;

import org.jspecify.annotations.NullMarked;

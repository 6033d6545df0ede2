@NullMarked
package dev.penstock.runtime.spi.sink;

import org.jspecify.annotations.NullMarked;

@NullMarked
package dev.penstock.runtime.spi.quality;

import org.jspecify.annotations.NullMarked;

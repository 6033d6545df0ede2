@NullMarked
package dev.penstock.runtime.internal.recovery;

import org.jspecify.annotations.NullMarked;

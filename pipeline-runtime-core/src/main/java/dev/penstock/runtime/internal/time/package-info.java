@NullMarked
package dev.penstock.runtime.internal.time;

import org.jspecify.annotations.NullMarked;

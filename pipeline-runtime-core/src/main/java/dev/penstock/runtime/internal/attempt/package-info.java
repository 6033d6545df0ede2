@NullMarked
package dev.penstock.runtime.internal.attempt;

import org.jspecify.annotations.NullMarked;

@NullMarked
package dev.penstock.runtime.internal.explanation;

import org.jspecify.annotations.NullMarked;

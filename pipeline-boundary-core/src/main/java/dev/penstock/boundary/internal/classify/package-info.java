/** What the failures of other systems mean. None of those systems has to be on the classpath. */
@NullMarked
package dev.penstock.boundary.internal.classify;

import org.jspecify.annotations.NullMarked;

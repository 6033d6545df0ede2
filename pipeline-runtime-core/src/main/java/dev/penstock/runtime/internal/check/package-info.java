/** What the runtime and a quality engine tell each other. */
@NullMarked
package dev.penstock.runtime.internal.check;

import org.jspecify.annotations.NullMarked;

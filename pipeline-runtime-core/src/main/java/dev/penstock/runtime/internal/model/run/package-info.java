@NullMarked
package dev.penstock.runtime.internal.model.run;

import org.jspecify.annotations.NullMarked;

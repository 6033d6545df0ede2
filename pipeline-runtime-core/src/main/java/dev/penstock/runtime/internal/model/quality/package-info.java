@NullMarked
package dev.penstock.runtime.internal.model.quality;

import org.jspecify.annotations.NullMarked;

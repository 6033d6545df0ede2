@NullMarked
package dev.penstock.runtime.internal.model.asset;

import org.jspecify.annotations.NullMarked;

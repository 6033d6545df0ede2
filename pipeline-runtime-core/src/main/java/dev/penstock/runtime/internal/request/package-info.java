@NullMarked
package dev.penstock.runtime.internal.request;

import org.jspecify.annotations.NullMarked;

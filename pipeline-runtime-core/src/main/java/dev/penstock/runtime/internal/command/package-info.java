@NullMarked
package dev.penstock.runtime.internal.command;

import org.jspecify.annotations.NullMarked;

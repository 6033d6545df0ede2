@NullMarked
package dev.penstock.server.internal.console.figure;

import org.jspecify.annotations.NullMarked;

@NullMarked
package dev.penstock.server.internal.console.format;

import org.jspecify.annotations.NullMarked;

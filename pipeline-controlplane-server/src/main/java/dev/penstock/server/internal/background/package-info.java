@NullMarked
package dev.penstock.server.internal.background;

import org.jspecify.annotations.NullMarked;

@NullMarked
package dev.penstock.server.internal.openapi;

import org.jspecify.annotations.NullMarked;

ARG BUILDER=rust:1.95-slim-bookworm

# The compiler runs on the builder's own CPU, so an image for another needs no emulator.
FROM --platform=$BUILDPLATFORM ${BUILDER} AS build
ARG TARGETARCH
WORKDIR /src
RUN case "$TARGETARCH" in \
      amd64) echo x86_64 ;; \
      arm64) echo aarch64 ;; \
      *) echo "the image is for amd64 or arm64, not $TARGETARCH" >&2; exit 1 ;; \
    esac > /cpu \
 && if [ "$(cat /cpu)" != "$(uname -m)" ]; then \
      rustup target add "$(cat /cpu)-unknown-linux-gnu" \
      && apt-get update \
      && apt-get install -y --no-install-recommends \
         "gcc-$(tr _ - < /cpu)-linux-gnu" "libc6-dev-$TARGETARCH-cross"; \
    fi
COPY . .
# A static program needs nothing else in its image. Naming the target keeps the flags away from
# build scripts and macros, which cannot be static.
RUN target="$(cat /cpu)-unknown-linux-gnu" \
 && RUSTFLAGS="-C linker=$(cat /cpu)-linux-gnu-gcc -C target-feature=+crt-static -C strip=symbols" \
    cargo build --release --locked --package kado --target "$target" \
 && install -D "target/$target/release/kado" /image/usr/local/bin/kado \
 && install -D -m 644 -t /image/usr/share/doc/kado LICENSE-* \
 && install -d -m 1777 /image/tmp /image/data

FROM scratch
LABEL org.opencontainers.image.title="Kado" \
      org.opencontainers.image.description="A Blokus Duo engine" \
      org.opencontainers.image.licenses="MIT OR Apache-2.0"
COPY --from=build /image /
# Kado reads `container` to warn that loopback can't be reached from outside.
ENV PATH=/usr/local/bin container=oci
USER 65532:65532
WORKDIR /data
ENTRYPOINT ["kado"]
CMD ["--help"]

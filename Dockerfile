ARG BUILDER=rust:1.95-slim-bookworm

FROM ${BUILDER} AS build
WORKDIR /src
COPY . .
# A static program needs nothing else in its image. Naming the target keeps the flag away from
# build scripts and macros, which cannot be static.
RUN target="$(rustc --print host-tuple)" \
 && RUSTFLAGS="-C target-feature=+crt-static -C strip=symbols" \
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

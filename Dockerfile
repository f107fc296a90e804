ARG BUILDER=golang:1.26

FROM --platform=$BUILDPLATFORM $BUILDER AS build
WORKDIR /src
COPY go.mod go.sum ./
RUN go mod download
COPY . .
ARG TARGETARCH
ARG VERSION
RUN CGO_ENABLED=0 GOARCH=$TARGETARCH go build -trimpath -ldflags "-s -w -X main.releaseVersion=$VERSION" \
      -o /image/usr/local/bin/ncdserver ./cmd/ncdserver \
 && mkdir -m 1777 /image/tmp \
 && mkdir /empty

FROM scratch
# For PostgreSQL over TLS.
COPY --from=build /etc/ssl/certs/ca-certificates.crt /etc/ssl/certs/
COPY --from=build /image /
COPY --from=build --chown=65532:65532 /empty /data
USER 65532:65532
ENV PATH=/usr/local/bin NCD_LISTEN=:8080 NCD_DATA_DIR=/data
VOLUME /data
EXPOSE 8080
HEALTHCHECK --interval=15s --timeout=6s --start-period=30s CMD ["ncdserver", "healthcheck"]
ENTRYPOINT ["ncdserver"]

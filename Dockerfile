FROM maven:3.9-eclipse-temurin-17 AS build
WORKDIR /src
COPY . .
RUN mvn -B -q -Pdist -Dmaven.test.skip package \
 && mkdir /opt/starloom \
 && tar -xzf streams-app/target/starloom-[0-9]*.tar.gz -C /opt/starloom --strip-components=1

FROM eclipse-temurin:17-jre
COPY --from=build /opt/starloom /opt/starloom
ENV PATH=/opt/starloom/bin:$PATH STARLOOM_STATE=/var/lib/starloom STARLOOM_CACHE=/var/cache/starloom
RUN useradd --system --uid 10001 starloom && install -d -o starloom "$STARLOOM_STATE" "$STARLOOM_CACHE"
USER starloom
# The first use of a verb that can start a service fills the cache for quick starts.
RUN starloom run --help
VOLUME /var/lib/starloom
ENTRYPOINT ["starloom"]
CMD ["--help"]

FROM python:3.12-slim
COPY pyproject.toml README.md LICENSE /source/
COPY src /source/src
RUN pip install --no-cache-dir '/source[cluster]' && rm -r /source \
    && useradd --create-home madeby && install -d -o madeby /data
USER madeby
ENV MADEBY_HOME=/data
RUN madeby models download
VOLUME /data
EXPOSE 8000
ENTRYPOINT ["madeby"]
CMD ["serve", "--host", "0.0.0.0"]

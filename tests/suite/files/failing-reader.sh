#!/bin/sh
# Stands in for the reader process, and fails in the way that the file's content names.
case "$(tr -d '\000')" in
*stall) exec sleep 60 ;;
*killed) kill -KILL $$ ;;
*garbage) printf '\377\377\377' ;;
*) exit 1 ;;
esac
